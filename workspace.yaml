# Dagster's view of the study in EVENTCAST_STUDY, or of the demo.
load_from:
  - python_module: eventcast.dagster_project.definitions

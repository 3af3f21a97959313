# With no DAGSTER_HOME, `dagster dev` keeps its records in the study, beside those of `eventcast run`.
instance_class:
  module: eventcast.dagster_project.definitions
  class: StudyInstance

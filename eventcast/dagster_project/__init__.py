"""Dagster definitions, jobs, schedules, sensors and the instance."""

"""The `cohort` command: a teacher's own file in, a case for the lessons out."""

"""One declaration a lesson. `lib.course.outline` puts them in order."""

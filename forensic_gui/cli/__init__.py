"""The command line. Commands import the analysis when they run, so help is instant."""

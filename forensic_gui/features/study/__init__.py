"""The variability study of Ortega-García and others (1998), section 3.2, on any corpus."""

- id: bspgen
  name: bspgen validate
  language: golang
  entry: bspgen validate
  args: [.]
  # A change to a kernel or a component bears on boards in other files, so all are validated.
  pass_filenames: false
  files: \.(ya?ml|cl|h|xml|qsys|ip|tcl|v|qsf|sdc)$

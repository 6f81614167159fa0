# Add `parallel: N` to spread the boards over N jobs.
bspgen:
  image: golang:1.26
  variables: {BOARDS: boards}
  before_script:
    - go install github.com/bspgen/bspgen/cmd/bspgen@latest
  script:
    - bspgen validate --format junit --shard "${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}" $BOARDS > bspgen.xml
  artifacts:
    when: always
    reports: {junit: bspgen.xml}

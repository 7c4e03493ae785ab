# GitLab CI. Set KUBECONFIG as a variable of the type File. The exit code decides the job, the log
# has the findings, and drift.md is there to read or to post.
drift:
  image:
    name: ghcr.io/OWNER/driftsift:0.2.0
    entrypoint: [""]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - >-
      driftsift check --spec deploy/releases.yaml --target production
      --fail-on overwrite,unchecked --format markdown --output drift.md
  artifacts:
    when: always
    paths: [drift.md]

about: The server generates a Job's selector and copies the labels for it into the template and the Job.
source: https://github.com/kluctl/kluctl/pull/1114
files:
  job.json: |
    {
      "apiVersion": "batch/v1",
      "kind": "Job",
      "metadata": {"name": "seed"},
      "spec": {
        "template": {
          "metadata": {"labels": {"app": "seed"}},
          "spec": {
            "restartPolicy": "OnFailure",
            "containers": [{"name": "seed", "image": "example.com\/seed:1", "args": ["caf\u00e9"]}]
          }
        }
      }
    }
setup: |
  kubectl create -f job.json
check: --manifests job.json

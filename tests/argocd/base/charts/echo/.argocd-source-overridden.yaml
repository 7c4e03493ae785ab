helm:
  parameters: [{name: a, value: from-the-file}]

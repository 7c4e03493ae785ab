resources: [web.yaml]
namePrefix: own-
commonAnnotations: {owner: file}
images:
  - {name: example.com/web, newName: mirror.example.com/web, newTag: '2'}
  - {name: example.com/proxy, newName: mirror.example.com/proxy, newTag: '2'}
replicas: [{name: web, count: 2}]
configMapGenerator: [{name: web, literals: [level=info]}]

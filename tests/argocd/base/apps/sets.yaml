apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: folders, namespace: argocd}
spec:
  generators:
    - git:
        repoURL: git://localhost/acme/fleet.git
        revision: HEAD
        directories: [{path: services/lab, exclude: true}, {path: services/**}]
        values: {copy: 'of-{{path.basename}}'}
  template:
    metadata:
      name: '{{path.basenameNormalized}}'
      annotations:
        all: '{{path}} {{path[0]}} {{ path.basename }} {{values.copy}} {{absent}}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: 'git://localhost/acme/fleet.git', path: '{{path}}'}
      syncPolicy: {automated: {prune: true, selfHeal: false}}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: files, namespace: argocd}
spec:
  syncPolicy: {preserveResourcesOnDeletion: true}
  generators:
    - git:
        repoURL: git://localhost/acme/fleet.git
        revision: main
        pathParamPrefix: at
        files: [{path: 'regions/*.yaml'}, {path: regions/old/config.yaml, exclude: true}]
      selector: {matchExpressions: [{key: name, operator: NotIn, values: [us1]}]}
  template:
    metadata:
      name: 'file-{{name}}'
      annotations:
        all: '{{size}} {{tags.1}} {{cluster.live}} {{at.path}} {{at.path[1]}} {{at.path.filename}}'
        'key-{{name}}': templated
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: 'git://localhost/acme/fleet.git', path: 'plain/none'}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: functions, namespace: argocd}
spec:
  goTemplate: true
  generators:
    - list:
        elements:
          - {name: One_A, title: 'feat/A very long..branch name', size: 1000000, more: {list: [1, x]}, sync: true}
        elementsYaml: '[{name: two, title: short, size: 2.5, more: {list: [], none: null}, sync: false}]'
        template:
          metadata: {labels: {from: generator}}
          spec: {project: '', destination: {namespace: other}}
  templatePatch: |
    spec:
      project: ignored
      {{- if .sync }}
      syncPolicy: {automated: {}}
      {{- end }}
  template:
    metadata:
      name: 'go-{{ .name | normalize }}'
      annotations:
        slugs: '{{ slugify .title }} {{ .title | slugify 14 }} {{ (slugify 14 false .title) | upper }}'
        missing: '{{ .absent }} {{ .absent.below }} {{ .absent | default "}}" }} {{ dig "a" "b" "none" . }}'
        values: '{{ .size }} {{ toJson .more }} {{ range $at, $it := .more.list }}{{ $at }}={{ $it }}{{ $.name }};{{ end }}'
        yaml: '{{ toYaml .more }} {{- /* .comment */ -}} {{ (fromYaml "k: v").k }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: 'git://localhost/acme/fleet.git', path: 'plain/none'}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: combined, namespace: argocd}
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - matrix:
        generators:
          - merge:
              mergeKeys: [region]
              generators:
                - list: {elements: [{region: EU, size: first, deep: {a: 1}, empty: ''}, {region: US, size: first, deep: {}, empty: ''}]}
                - list: {elements: [{region: EU, deep: {b: 2}}, {region: ASIA}]}
          - git:
              repoURL: git://localhost/acme/fleet.git
              revision: HEAD
              files: [{path: 'regions/{{ lower .region }}/*.yaml'}]
  template:
    metadata:
      name: 'both-{{ .name }}'
      annotations:
        all: '{{ .size }} {{ toJson .deep }} [{{ .empty }}] {{ toJson .path }} {{ index .tags 0 }}'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: 'git://localhost/acme/fleet.git', path: 'plain/none'}
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: clusters, namespace: argocd}
spec:
  goTemplate: true
  generators:
    - clusters:
        selector: {matchLabels: {stage: test}}
        values: {stage: '{{ .metadata.labels.stage | upper }}'}
  template:
    metadata:
      name: 'on-{{ .nameNormalized }}'
      annotations:
        all: '{{ .server }} {{ .values.stage }} {{ .metadata.annotations.owner }} [{{ .project }}]'
    spec:
      project: default
      destination: {name: in-cluster, namespace: shop}
      source: {repoURL: 'git://localhost/acme/fleet.git', path: 'plain/none'}

# Defines the corpus's custom resource. GROUP is the test's own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.GROUP}
spec:
  group: GROUP
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          x-kubernetes-validations: [{rule: "self.metadata.name.size() < 60"}]
          properties:
            spec:
              type: object
              required: [engine, min, max, version]
              x-kubernetes-validations:
                - {rule: self.min <= self.max, message: min may not be above max, fieldPath: .min}
                - rule: self.?backup.bucket.orValue('s3://').startsWith('s3://')
                - rule: self.users.exists_one(it, it.admin)
                - rule: self.version >= oldSelf.version
                - rule: "!has(self.limits) || self.limits.all(key, key.size() > 2)"
              properties:
                engine:
                  type: string
                  enum: [Postgres, MySQL]
                  x-kubernetes-validations: [{rule: self == oldSelf, message: engine is immutable}]
                version: {type: integer, default: 1}
                min: {type: integer, minimum: 0, exclusiveMinimum: true}
                max: {type: integer, maximum: 50, multipleOf: 2}
                ratio: {type: number, x-kubernetes-validations: [{rule: self != 1.0}]}
                port:
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations: [{rule: "type(self) == string ? self.size() < 9 : self > 0"}]
                since: {type: string, format: date-time}
                every: {type: string, format: duration, x-kubernetes-validations: [{rule: "self >= duration('1h')"}]}
                note: {type: string, nullable: true, minLength: 2}
                zones:
                  type: array
                  maxItems: 2
                  x-kubernetes-list-type: set
                  x-kubernetes-validations: [{rule: self == oldSelf}]
                  items: {type: string, maxLength: 9, pattern: "^[a-z]+$"}
                users:
                  type: array
                  maxItems: 9
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      admin: {type: boolean, default: false, x-kubernetes-validations: [{rule: self == oldSelf}]}
                limits: {type: object, maxProperties: 2, additionalProperties: {type: integer}}
                backup:
                  type: object
                  oneOf: [{required: [bucket]}, {required: [claim]}]
                  properties: {bucket: {type: string}, claim: {type: string}}
                free:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {known: {type: object, properties: {size: {type: integer}}}}
                empty: {type: object}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}

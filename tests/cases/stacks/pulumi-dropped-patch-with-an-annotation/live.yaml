apiVersion: v1
items:
- apiVersion: v1
  data:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIDcDCCAligAwIBAgIIdhlXh6vQoIcwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTg3Mzg5NDAwHhcNMjYxMjMxMTY0MjIwWhcNMjcx
      MjMxMTY0MjIwWjAfMR0wGwYDVQQDDBQxMjcuMC4wLjFAMTc5ODczODk0MDCCASIw
      DQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBALP+WNun5Tu+7ds7MFsRYOMggyRg
      l4TdBfjZDSGJT+6327u0SuzcNTU8Y/iQU6+1jz7IecQEWaJ4lxn1YtuJjQxwS1fK
      SGU6GqsvRTfxs4iatnLZ0nbEatnugz88HBSvIPKIuKBHvGfWgyjwQ34L3wTt5r1j
      OJWAzDByOY4X3TgzhWCZoyQnwO5p/YWppevkpFvZYdCTJpP6l3TgjJ72LrkCbrOd
      ok/oAbWknLl26MOCCJcDyfVlOwFT9UT0ttr8WgH9qeRUSx5jk6VT3PGmBkgjJCqr
      rrBMXmZidWEcQVvetl0IF2OnlvaLgkeafX61fpeDPo9acv1GguDCMzbVkOUCAwEA
      AaOBrDCBqTAOBgNVHQ8BAf8EBAMCBaAwEwYDVR0lBAwwCgYIKwYBBQUHAwEwDAYD
      VR0TAQH/BAIwADAfBgNVHSMEGDAWgBRwqZot09+14rxUUcdpduqVu8cN3DBTBgNV
      HREETDBKghZrdWJlcm5ldGVzLmRlZmF1bHQuc3ZjghJrdWJlcm5ldGVzLmRlZmF1
      bHSCCmt1YmVybmV0ZXOHBH8AAAGHBApgAAGHBH8AAAEwDQYJKoZIhvcNAQELBQAD
      ggEBADoCTQfrxUUkjzy1Zjn51cGSg/h6YhKKjyM+15xsc33wdr8h44fHYaR86mSL
      Jaqlf+9cCPxPqPkq7Nx1PvzCn6IUyie93RB3LfclkdCbtqkE8fN0ueR2EhV69812
      Z2RS1kAuNOSg3xG/HYkA34iZ5V6C+qu/APeWZlAYK/b5+aOoWj09Gm4b92fER9TK
      7norLje+n6UB+x5ItbE54Gm9kgT8UXzGPzu1Mltadf+Ih+pfyDryUf8Jhp3KeSCc
      FGjgEeoD0VcMm23wt8nITCENLEXxC/+5kMci4h4UU8aj9SQCY3JDmv5VD8wduq29
      0spjr5NxH/qcSzN9aLaCLzIKFMg=
      -----END CERTIFICATE-----
      -----BEGIN CERTIFICATE-----
      MIIDCDCCAfCgAwIBAgIIdzU0aoP8YSgwDQYJKoZIhvcNAQELBQAwIjEgMB4GA1UE
      AwwXMTI3LjAuMC4xLWNhQDE3OTg3Mzg5NDAwHhcNMjYxMjMxMTY0MjIwWhcNMjcx
      MjMxMTY0MjIwWjAiMSAwHgYDVQQDDBcxMjcuMC4wLjEtY2FAMTc5ODczODk0MDCC
      ASIwDQYJKoZIhvcNAQEBBQADggEPADCCAQoCggEBAKxxjYC3VSeaC4GwQz5N8LQP
      cagsafbObIGiC6sYVdGqqUFCaKVM66ZknyZ+bTAsJSiNkSGP2J3LoTqVOWHm2sZ5
      n47Dv2ED6mIVXIzOuR1yvbIcEnplnA0TV3BxRbVeXIlc1yrnRWGFx1JwM97MBs8O
      +CPOs7w32c2HRiSuCdM+ch9dqNCuyJiDAdopniJVFGD7lKAwvZuek1xD4JNRzfWj
      oNj7ZlIhaLP3eRuHvTZkdGwi8v3x555uZJgelTO7AGjnGlp+u5NId5zwgXBcKFKk
      xk2JZHBXuJUwABdCGgymm6ejfDoqXvA+sl2szOHSKw35DaQRNXogtCnP414Yz3UC
      AwEAAaNCMEAwDgYDVR0PAQH/BAQDAgKkMA8GA1UdEwEB/wQFMAMBAf8wHQYDVR0O
      BBYEFHCpmi3T37XivFRRx2l26pW7xw3cMA0GCSqGSIb3DQEBCwUAA4IBAQADeVT+
      KDA95djUY4IlkoI08Pnf/52aPCC8vvTktJlA3vTRAL9slVMlqqLOWYwqny37vYNP
      0u1HbSYExDFnUja8uBa5+vLsmE2JQwz/3u1AN7FCqEwusMZRbDQGCfkpJ2S+OITA
      COCSj9dpFiw3Z9TCIXI4+1fvac5nrc1nqhi+f8PJpcyuVFJn+aHIZ4Nt4bxtjBU7
      X2YDaW7z47fJ10TuDlM0yAdFahMzvHsX5QuG2/cqmwUm5hN9EaiL//AQX50ttE+n
      yXeC+a2o5l8T2sLvPecva3XEJbq+ZkjAe56l/mv0IKPm99BDp5Ei8S6GoHXWSZLm
      0rPIppYlElv8cOwE
      -----END CERTIFICATE-----
  kind: ConfigMap
  metadata:
    annotations:
      kubernetes.io/description: Contains a CA bundle that can be used to verify the
        kube-apiserver when using internal endpoints such as the internal service
        IP or kubernetes.default.svc. No other usage is guaranteed across distributions
        of Kubernetes clusters.
    creationTimestamp: "2026-12-31T18:01:09Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:ca.crt: {}
        f:metadata:
          f:annotations:
            .: {}
            f:kubernetes.io/description: {}
      manager: kube-controller-manager
      operation: Update
      time: "2026-12-31T18:01:09Z"
    name: kube-root-ca.crt
    namespace: dns
    resourceVersion: "10977"
    uid: 59ce3813-0d11-4d7f-b845-681338d6bdf1
- apiVersion: v1
  data:
    forward: 192.0.2.1
    zone: east
  kind: ConfigMap
  metadata:
    annotations:
      pulumi.com/patchForce: "true"
    creationTimestamp: "2026-12-31T18:01:11Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          f:forward: {}
        f:metadata:
          f:annotations:
            f:pulumi.com/patchForce: {}
      manager: pulumi-kubernetes-6331adfe
      operation: Apply
      time: "2026-12-31T18:01:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:data:
          .: {}
          f:zone: {}
      manager: kubectl-create
      operation: Update
      time: "2026-12-31T18:01:11Z"
    name: resolver
    namespace: dns
    resourceVersion: "11055"
    uid: c5c83856-31da-4b24-99a1-6fc8a6e4c484
kind: List
metadata:
  resourceVersion: ""

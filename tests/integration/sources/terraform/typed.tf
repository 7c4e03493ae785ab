# Every kind that the kubernetes provider has a type for, with as many attributes as the server takes.
locals {
  ns     = "$NS"
  labels = { team = "shop", "app.kubernetes.io/name" = "shop" }
}

resource "kubernetes_namespace" "extra" {
  metadata {
    name        = "${local.ns}-extra"
    labels      = local.labels
    annotations = { owner = "shop", "example.kubernetes.io/internal" = "declared" }
  }
}

resource "kubernetes_config_map" "settings" {
  metadata {
    name      = "settings"
    namespace = local.ns
    labels    = local.labels
  }
  data        = { level = "info", port = 8080, empty = "", "app.conf" = "a = 1\n" }
  binary_data = { blob = "AAEC/w==" }
}

resource "kubernetes_secret_v1" "login" {
  metadata {
    name      = "login"
    namespace = local.ns
  }
  data        = { word = "quince-harbour-58" }
  binary_data = { blob = "AAEC/w==" }
}

resource "kubernetes_secret_v1" "write_only" {
  metadata {
    name      = "write-only"
    namespace = local.ns
  }
  data_wo          = { word = "medlar-thicket-19" }
  data_wo_revision = 1
  immutable        = true
}

resource "kubernetes_service_account_v1" "web" {
  metadata {
    name      = "web"
    namespace = local.ns
  }
  automount_service_account_token = false
  image_pull_secret { name = "registry" }
  image_pull_secret { name = "mirror" }
  image_pull_secret { name = "backup" }
  secret { name = "login" }
}

resource "kubernetes_default_service_account_v1" "default" {
  metadata {
    namespace = local.ns
    labels    = local.labels
  }
  image_pull_secret { name = "registry" }
}

resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata {
    name      = "web"
    namespace = local.ns
    labels    = local.labels
  }
  spec {
    replicas                  = 0
    min_ready_seconds         = 5
    revision_history_limit    = 0
    progress_deadline_seconds = 300
    strategy {
      type = "RollingUpdate"
      rolling_update {
        max_surge       = "2"
        max_unavailable = "10%"
      }
    }
    selector {
      match_labels = { app = "web" }
      match_expressions {
        key      = "tier"
        operator = "NotIn"
        values   = ["zeta", "alpha", "mu"]
      }
    }
    template {
      metadata {
        labels      = { app = "web" }
        annotations = { "prometheus.io/scrape" = "true" }
      }
      spec {
        service_account_name             = "web"
        automount_service_account_token  = false
        enable_service_links             = false
        termination_grace_period_seconds = 0
        hostname                         = "web"
        subdomain                        = "shop"
        dns_policy                       = "None"
        node_selector                    = { pool = "web" }
        share_process_namespace          = true
        os { name = "linux" }
        image_pull_secrets { name = "registry" }
        readiness_gate { condition_type = "example.com/ready" }
        host_aliases {
          ip        = "10.0.0.1"
          hostnames = ["b.example.com", "a.example.com"]
        }
        dns_config {
          nameservers = ["10.0.0.2"]
          searches    = ["example.com"]
          option {
            name  = "ndots"
            value = "2"
          }
          option { name = "edns0" }
        }
        security_context {
          run_as_user            = 0
          run_as_group           = 2000
          fs_group               = 3000
          fs_group_change_policy = "OnRootMismatch"
          supplemental_groups    = [30, 4, 100]
          seccomp_profile { type = "RuntimeDefault" }
          se_linux_options { level = "s0:c1" }
          sysctl {
            name  = "net.ipv4.tcp_syncookies"
            value = "1"
          }
        }
        toleration { operator = "Exists" }
        toleration {
          key                = "spot"
          value              = "yes"
          effect             = "NoExecute"
          toleration_seconds = 0
        }
        topology_spread_constraint {
          max_skew           = 1
          topology_key       = "zone"
          when_unsatisfiable = "ScheduleAnyway"
          match_label_keys   = ["pod-template-hash", "build"]
          label_selector { match_labels = { app = "web" } }
        }
        affinity {
          node_affinity {
            required_during_scheduling_ignored_during_execution {
              node_selector_term {
                match_expressions {
                  key      = "pool"
                  operator = "In"
                  values   = ["web", "api", "batch"]
                }
              }
            }
            preferred_during_scheduling_ignored_during_execution {
              weight = 10
              preference {
                match_expressions {
                  key      = "ssd"
                  operator = "Exists"
                }
              }
            }
          }
          pod_anti_affinity {
            preferred_during_scheduling_ignored_during_execution {
              weight = 50
              pod_affinity_term {
                topology_key = "zone"
                namespaces   = ["b", "a"]
                label_selector { match_labels = { app = "web" } }
              }
            }
          }
        }
        init_container {
          name           = "proxy"
          image          = "example.com/proxy:2"
          restart_policy = "Always"
        }
        container {
          name        = "web"
          image       = "example.com/web:1.4"
          command     = ["serve"]
          args        = ["--port", "8080", ""]
          working_dir = "/srv"
          stdin       = true
          tty         = true
          port {
            name           = "http"
            container_port = 8080
          }
          port {
            container_port = 53
            host_port      = 5353
            host_ip        = "127.0.0.1"
            protocol       = "UDP"
          }
          env {
            name  = "MODE"
            value = "live"
          }
          env { name = "BLANK" }
          env {
            name = "WORD"
            value_from {
              secret_key_ref {
                name = "login"
                key  = "word"
              }
            }
          }
          env {
            name = "NODE"
            value_from {
              field_ref { field_path = "spec.nodeName" }
            }
          }
          env {
            name = "MEMORY"
            value_from {
              resource_field_ref { resource = "limits.memory" }
            }
          }
          env_from {
            prefix = "APP_"
            config_map_ref { name = "settings" }
          }
          env_from {
            secret_ref {
              name     = "extra"
              optional = true
            }
          }
          resources {
            limits   = { cpu = "0.5", memory = "1024Mi" }
            requests = { cpu = "250m" }
          }
          security_context {
            allow_privilege_escalation = false
            read_only_root_filesystem  = true
            run_as_user                = 1000
            capabilities {
              add  = ["NET_BIND_SERVICE"]
              drop = ["ALL"]
            }
          }
          liveness_probe {
            initial_delay_seconds = 3
            http_get {
              path = "/live"
              port = "http"
              http_header {
                name  = "X-Probe"
                value = "1"
              }
            }
          }
          readiness_probe {
            tcp_socket { port = 8080 }
          }
          startup_probe {
            failure_threshold = 30
            grpc { port = 9090 }
          }
          lifecycle {
            pre_stop {
              exec { command = ["sleep", "5"] }
            }
            post_start {
              http_get {
                path = "/warm"
                port = 8080
              }
            }
          }
          volume_mount {
            name       = "settings"
            mount_path = "/etc/web"
            sub_path   = "app.conf"
            read_only  = true
          }
        }
        volume {
          name = "settings"
          config_map {
            name         = "settings"
            default_mode = "0440"
            items {
              key  = "app.conf"
              path = "app.conf"
              mode = "0400"
            }
          }
        }
        volume {
          name = "scratch"
          empty_dir {}
        }
        volume {
          name = "memory"
          empty_dir {
            medium     = "Memory"
            size_limit = "64Mi"
          }
        }
        volume {
          name = "login"
          secret { secret_name = "login" }
        }
        volume {
          name = "host"
          host_path { path = "/var/log" }
        }
        volume {
          name = "claim"
          persistent_volume_claim { claim_name = "files" }
        }
        volume {
          name = "share"
          nfs {
            server = "nfs.example.com"
            path   = "/srv"
          }
        }
        volume {
          name = "driver"
          csi {
            driver            = "example.com"
            volume_attributes = { tier = "fast" }
          }
        }
        volume {
          name = "own"
          downward_api {
            items {
              path = "labels"
              field_ref { field_path = "metadata.labels" }
            }
          }
        }
        volume {
          name = "mixed"
          projected {
            sources {
              config_map { name = "settings" }
            }
            sources {
              service_account_token { path = "token" }
            }
          }
        }
        volume {
          name = "passing"
          ephemeral {
            volume_claim_template {
              metadata { labels = { use = "scratch" } }
              spec {
                access_modes = ["ReadWriteOnce"]
                resources { requests = { storage = "1Gi" } }
              }
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_stateful_set" "db" {
  wait_for_rollout = false
  metadata {
    name      = "db"
    namespace = local.ns
  }
  spec {
    service_name          = "db"
    replicas              = 0
    pod_management_policy = "Parallel"
    selector { match_labels = { app = "db" } }
    update_strategy {
      type = "RollingUpdate"
      rolling_update { partition = 1 }
    }
    persistent_volume_claim_retention_policy { when_deleted = "Delete" }
    template {
      metadata { labels = { app = "db" } }
      spec {
        container {
          name  = "db"
          image = "example.com/db:3"
        }
      }
    }
    volume_claim_template {
      metadata { name = "data" }
      spec {
        access_modes       = ["ReadWriteOnce"]
        storage_class_name = "fast"
        resources { requests = { storage = "1Gi" } }
      }
    }
  }
}

resource "kubernetes_daemonset" "agent" {
  wait_for_rollout = false
  metadata {
    name      = "agent"
    namespace = local.ns
  }
  spec {
    selector { match_labels = { app = "agent" } }
    strategy {
      rolling_update { max_unavailable = "2" }
    }
    template {
      metadata { labels = { app = "agent" } }
      spec {
        host_network = true
        host_pid     = true
        container {
          name  = "agent"
          image = "example.com/agent"
          port { container_port = 9100 }
          security_context { privileged = true }
        }
      }
    }
  }
}

resource "kubernetes_job_v1" "migrate" {
  wait_for_completion = false
  metadata {
    name      = "migrate"
    namespace = local.ns
  }
  spec {
    backoff_limit              = 0
    active_deadline_seconds    = 86400
    ttl_seconds_after_finished = 3600
    pod_failure_policy {
      rule {
        action = "FailJob"
        on_exit_codes {
          operator       = "In"
          values         = [1, 42]
          container_name = "migrate"
        }
      }
    }
    template {
      metadata {}
      spec {
        restart_policy = "Never"
        container {
          name  = "migrate"
          image = "example.com/migrate:1"
        }
      }
    }
  }
}

resource "kubernetes_cron_job_v1" "backup" {
  metadata {
    name      = "backup"
    namespace = local.ns
  }
  spec {
    schedule                      = "0 3 29 2 *"
    timezone                      = "Etc/UTC"
    concurrency_policy            = "Forbid"
    successful_jobs_history_limit = 0
    job_template {
      metadata {}
      spec {
        template {
          metadata {}
          spec {
            container {
              name  = "backup"
              image = "example.com/backup:5"
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_pod_v1" "tool" {
  target_state = ["Pending"]
  metadata {
    name      = "tool"
    namespace = local.ns
  }
  spec {
    container {
      name  = "tool"
      image = "example.com/tool:1"
    }
  }
}

resource "kubernetes_replication_controller_v1" "legacy" {
  metadata {
    name      = "legacy"
    namespace = local.ns
    labels    = { app = "legacy" }
  }
  spec {
    replicas = 0
    selector = { app = "legacy" }
    template {
      metadata { labels = { app = "legacy" } }
      spec {
        container {
          name  = "legacy"
          image = "example.com/legacy:1"
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "web" {
  metadata {
    name      = "web"
    namespace = local.ns
  }
  spec {
    selector         = { app = "web" }
    session_affinity = "ClientIP"
    external_ips     = ["192.0.2.9", "192.0.2.1", "192.0.2.5"]
    port {
      name         = "http"
      port         = 80
      target_port  = "http"
      app_protocol = "http"
    }
    port {
      name = "metrics"
      port = 9090
    }
  }
}

resource "kubernetes_service" "edge" {
  wait_for_load_balancer = false
  metadata {
    name      = "edge"
    namespace = local.ns
  }
  spec {
    type                        = "LoadBalancer"
    external_traffic_policy     = "Local"
    load_balancer_source_ranges = ["192.0.2.0/24", "10.0.0.0/8"]
    port { port = 443 }
  }
}

resource "kubernetes_service_v1" "outside" {
  metadata {
    name      = "outside"
    namespace = local.ns
  }
  spec {
    type          = "ExternalName"
    external_name = "db.example.com"
  }
}

resource "kubernetes_endpoints_v1" "remote" {
  metadata {
    name      = "remote"
    namespace = local.ns
  }
  subset {
    address { ip = "192.0.2.7" }
    address { ip = "192.0.2.3" }
    not_ready_address { ip = "192.0.2.4" }
    port {
      name = "https"
      port = 443
    }
    port {
      name = "http"
      port = 80
    }
  }
}

resource "kubernetes_endpoint_slice_v1" "remote" {
  metadata {
    name      = "remote"
    namespace = local.ns
  }
  address_type = "IPv4"
  endpoint {
    addresses = ["192.0.2.7"]
    zone      = "east"
    condition { ready = true }
  }
  port {
    name         = "http"
    port         = 80
    app_protocol = "http"
  }
}

resource "kubernetes_ingress_v1" "web" {
  metadata {
    name        = "web"
    namespace   = local.ns
    annotations = { "nginx.ingress.kubernetes.io/rewrite-target" = "/" }
  }
  spec {
    ingress_class_name = local.ns
    default_backend {
      service {
        name = "web"
        port { name = "http" }
      }
    }
    tls {
      hosts       = ["shop.example.com"]
      secret_name = "tls"
    }
    rule {
      host = "shop.example.com"
      http {
        path {
          path = "/"
          backend {
            service {
              name = "web"
              port { number = 80 }
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_ingress_class_v1" "own" {
  metadata { name = local.ns }
  spec {
    controller = "example.com/ingress"
    parameters {
      api_group = "example.com"
      kind      = "Settings"
      name      = "edge"
    }
  }
}

resource "kubernetes_network_policy_v1" "db" {
  metadata {
    name      = "db"
    namespace = local.ns
  }
  spec {
    policy_types = ["Ingress", "Egress"]
    pod_selector {}
    egress {}
    ingress {
      ports {
        port     = "5432"
        end_port = 5440
      }
      ports { port = "metrics" }
      from {
        namespace_selector {}
      }
      from {
        ip_block {
          cidr   = "10.0.0.0/8"
          except = ["10.1.0.0/16"]
        }
      }
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler" "simple" {
  metadata {
    name      = "simple"
    namespace = local.ns
  }
  spec {
    max_replicas                      = 4
    target_cpu_utilization_percentage = 70
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "elsewhere"
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "detailed" {
  metadata {
    name      = "detailed"
    namespace = local.ns
  }
  spec {
    min_replicas = 2
    max_replicas = 8
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "other"
    }
    metric {
      type = "Resource"
      resource {
        name = "cpu"
        target {
          type                = "Utilization"
          average_utilization = 70
        }
      }
    }
    metric {
      type = "External"
      external {
        metric {
          name = "queue"
          selector { match_labels = { name = "orders" } }
        }
        target {
          type  = "Value"
          value = "100"
        }
      }
    }
    behavior {
      scale_down {
        stabilization_window_seconds = 0
        select_policy                = "Min"
        policy {
          type           = "Pods"
          value          = 1
          period_seconds = 60
        }
      }
    }
  }
}

resource "kubernetes_pod_disruption_budget_v1" "web" {
  metadata {
    name      = "web"
    namespace = local.ns
  }
  spec {
    max_unavailable = "0"
    selector { match_labels = { app = "web" } }
  }
}

resource "kubernetes_limit_range_v1" "sizes" {
  metadata {
    name      = "sizes"
    namespace = kubernetes_namespace.extra.metadata[0].name
  }
  spec {
    limit {
      type    = "Container"
      max     = { cpu = "2" }
      default = { cpu = "1", memory = "256Mi" }
    }
    limit {
      type = "PersistentVolumeClaim"
      min  = { storage = "1Gi" }
    }
  }
}

resource "kubernetes_resource_quota_v1" "pods" {
  metadata {
    name      = "pods"
    namespace = kubernetes_namespace.extra.metadata[0].name
  }
  spec {
    hard   = { pods = 10, "limits.cpu" = "4" }
    scopes = ["NotTerminating", "NotBestEffort"]
    scope_selector {
      match_expression {
        scope_name = "PriorityClass"
        operator   = "In"
        values     = ["low", "high"]
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "files" {
  wait_until_bound = false
  metadata {
    name      = "files"
    namespace = local.ns
  }
  spec {
    access_modes       = ["ReadWriteOnce", "ReadOnlyMany"]
    storage_class_name = "${local.ns}-none"
    resources { requests = { storage = "1Gi" } }
    selector { match_labels = { use = "files" } }
  }
}

resource "kubernetes_persistent_volume_v1" "share" {
  metadata { name = "${local.ns}-share" }
  spec {
    capacity           = { storage = "10Gi" }
    access_modes       = ["ReadWriteMany"]
    storage_class_name = local.ns
    mount_options      = ["vers=4", "hard", "noatime"]
    persistent_volume_source {
      rbd {
        ceph_monitors = ["10.0.0.2:6789", "10.0.0.1:6789"]
        rbd_image     = "share"
        secret_ref {
          name      = "ceph"
          namespace = local.ns
        }
      }
    }
    node_affinity {
      required {
        node_selector_term {
          match_expressions {
            key      = "zone"
            operator = "In"
            values   = ["east"]
          }
        }
      }
    }
  }
}

resource "kubernetes_storage_class_v1" "own" {
  metadata { name = local.ns }
  storage_provisioner    = "example.com/disks"
  reclaim_policy         = "Retain"
  volume_binding_mode    = "WaitForFirstConsumer"
  allow_volume_expansion = false
  parameters             = { tier = "fast" }
  mount_options          = ["noatime", "discard"]
  allowed_topologies {
    match_label_expressions {
      key    = "zone"
      values = ["west", "east"]
    }
  }
}

resource "kubernetes_csi_driver_v1" "own" {
  metadata { name = "${local.ns}.example.com" }
  spec {
    attach_required        = false
    pod_info_on_mount      = true
    volume_lifecycle_modes = ["Persistent", "Ephemeral"]
  }
}

resource "kubernetes_priority_class_v1" "own" {
  metadata { name = local.ns }
  value             = 0
  description       = "For the shop."
  preemption_policy = "Never"
}

resource "kubernetes_runtime_class_v1" "own" {
  metadata { name = local.ns }
  handler = "sandbox"
}

resource "kubernetes_role_v1" "reader" {
  metadata {
    name      = "reader"
    namespace = local.ns
  }
  rule {
    api_groups     = ["apps", ""]
    resources      = ["pods", "deployments", "configmaps"]
    resource_names = ["web", "db"]
    verbs          = ["watch", "get", "list"]
  }
}

resource "kubernetes_role_binding_v1" "reader" {
  metadata {
    name      = "reader"
    namespace = local.ns
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = "reader"
  }
  subject {
    kind      = "ServiceAccount"
    name      = "web"
    namespace = local.ns
  }
  subject {
    kind = "Group"
    name = "${local.ns}-readers"
  }
}

resource "kubernetes_cluster_role_v1" "reader" {
  metadata {
    name   = "${local.ns}-reader"
    labels = { "example.com/part-of" = local.ns }
  }
  rule {
    non_resource_urls = ["/metrics"]
    verbs             = ["get"]
  }
}

resource "kubernetes_cluster_role" "gathered" {
  metadata { name = "${local.ns}-gathered" }
  aggregation_rule {
    cluster_role_selectors { match_labels = { "example.com/part-of" = local.ns } }
  }
}

resource "kubernetes_cluster_role_binding_v1" "reader" {
  metadata { name = "${local.ns}-reader" }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = "${local.ns}-reader"
  }
  subject {
    kind = "User"
    name = "${local.ns}-monitor"
  }
}

resource "kubernetes_validating_webhook_configuration_v1" "own" {
  metadata { name = local.ns }
  webhook {
    name                      = "check.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    failure_policy            = "Ignore"
    client_config {
      ca_bundle = "no certificate"
      service {
        name      = "web"
        namespace = local.ns
        path      = "/check"
      }
    }
    rule {
      api_groups   = ["${local.ns}.example.com"]
      api_versions = ["v1"]
      operations   = ["CREATE"]
      resources    = ["widgets"]
    }
  }
}

resource "kubernetes_mutating_webhook_configuration_v1" "own" {
  metadata { name = local.ns }
  webhook {
    name                      = "fill.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    timeout_seconds           = 3
    namespace_selector { match_labels = { use = local.ns } }
    client_config { url = "https://127.0.0.1:1/fill" }
    rule {
      api_groups   = ["${local.ns}.example.com"]
      api_versions = ["v1"]
      operations   = ["UPDATE"]
      resources    = ["widgets"]
      scope        = "Namespaced"
    }
  }
}

resource "kubernetes_validating_admission_policy_v1" "own" {
  metadata = { name = local.ns }
  spec = {
    failure_policy    = "Fail"
    audit_annotations = [{ key = "size", value_expression = "'large'" }]
    validations       = [{ expression = "true", message = "Never said." }]
    match_constraints = {
      resource_rules = [{
        api_groups   = ["${local.ns}.example.com"]
        api_versions = ["v1"]
        operations   = ["CREATE"]
        resources    = ["widgets"]
      }]
    }
  }
}

# The rest patch what kubectl has made.
resource "kubernetes_labels" "theirs" {
  api_version = "v1"
  kind        = "ConfigMap"
  labels      = { watched = "yes" }
  metadata {
    name      = "theirs"
    namespace = local.ns
  }
  field_manager = "labels"
}

resource "kubernetes_config_map_v1_data" "theirs" {
  data = { added = "one" }
  metadata {
    name      = "theirs"
    namespace = local.ns
  }
}

resource "kubernetes_secret_v1_data" "theirs" {
  data = { added = "rowan-ledge-64" }
  metadata {
    name      = "theirs"
    namespace = local.ns
  }
}

resource "kubernetes_annotations" "theirs" {
  api_version          = "apps/v1"
  kind                 = "Deployment"
  annotations          = { owner = "shop" }
  template_annotations = { scrape = "yes" }
  field_manager        = "annotations"
  metadata {
    name      = "theirs"
    namespace = local.ns
  }
}

resource "kubernetes_env" "theirs" {
  api_version = "apps/v1"
  kind        = "Deployment"
  container   = "theirs"
  metadata {
    name      = "theirs"
    namespace = local.ns
  }
  env {
    name  = "REGION"
    value = "east"
  }
}

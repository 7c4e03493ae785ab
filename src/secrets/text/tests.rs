use super::*;

/// The text with `«` and `»` around each credential that is found.
fn bracketed(text: &str) -> String {
    let mut spans: Vec<_> = credentials(Label::default(), text)
        .into_iter()
        .map(|found| found.span)
        .collect();
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    let (mut shown, mut done) = (String::new(), 0);
    for span in spans {
        if span.start >= done {
            shown += &format!("{}«{}»", &text[done..span.start], &text[span.clone()]);
            done = span.end;
        }
    }
    shown + &text[done..]
}

/// Each text has its credentials, if any, between `«` and `»`.
#[track_caller]
fn assert_finds(texts: &[&str]) {
    let wrong: Vec<_> = texts
        .iter()
        .map(|text| (*text, bracketed(&text.replace(['«', '»'], ""))))
        .filter(|(expected, found)| expected != found)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn any_separator_will_do() {
    assert_finds(&[
        "secret\t= «x»\nport = 1",
        "requirepass «swordfish»\nport 1",
        "    HTTP_Passwd «two words»\n    Port 1",
        "password := \"«x»\"",
        "'password' => '«x»', 'port' => 1",
        "define('DB_PASSWORD', '«x»');",
        "gitlab_rails['db_password'] = '«x»'",
        "$config['token']['prod'] = '«x»';",
        "client.setPassword(\"«x»\")",
        "db.changeUserPassword('«app', 'x»', 1)",
        "psql -c \"CREATE USER app WITH PASSWORD '«it''s»'\"",
        "CREATE USER 'app'@'%' IDENTIFIED BY '«x»';",
        "machine example.com login app password «swordfish»",
        "API key: «x9»",
        "rootpw «x9»",
        "Your token «is: x9»",
        "set $api_token \"«x»\";",
        "password = \"«a\" + \"b»\"",
        "api_token|«x9»",
        "export TOKEN=«${OTHER:-x}»",
    ]);
}

#[test]
fn a_value_runs_on_unless_its_syntax_ends_it() {
    assert_finds(&[
        "password=«ab&c=d;e f»\nport=1",
        "password=«{noop}x»",
        "password: «/two words»\nport: 1",
        "password=«one\\\n  two»\nport=1",
        "https://h/?token=«x»&page=2",
        "Server=db;Password=«a;b9»;Timeout=5",
        "host=db password=«a b» sslmode=require",
        "run --password «x» --port 1",
        "-Xmx1g -Dssl.keyStorePassword=«x» -Xms1g",
        "--password=«a -b»",
        r#"{"password":"«a\"b»","pin":«1234»,"port":1}"#,
        r#"{"conf":"{\"token\":\"«x»\",\"port\":1}"}"#,
        r#"["PASSWORD=«a b»", "PORT=1"]"#,
        "{token: «x», port: 1}",
        "passwords: «[a, b]»\nport: 1",
    ]);
}

#[test]
fn a_value_may_be_on_later_lines() {
    assert_finds(&[
        "password:\n  «x»\nport: 1",
        "password=\n«x9»\nport=1",
        "password=\nport=1",
        "a:\n  token: «|\n    x\n\n    z»\n  port: 1",
        "tokens:\n- «a\n- b»\nport: 1",
        "password:\n  value: «x»\n  type: plain\nport: 1",
        "[credentials]\nshop = «x9»\n[server]\nshop = y9",
        "args:\n- --password\n- «x»\n- --port",
        "run --token \\\n  «x» \\\n  --port 1",
        "token = <<EOT\n«x»\nEOT\nport = 1",
        "password = \"\"\"«\nx\n»\"\"\"\nport = 1",
    ]);
}

#[test]
fn a_name_may_stand_beside_its_value() {
    assert_finds(&[
        "- name: DB_PASSWORD\n  value: «x»\n- name: MODE\n  value: y",
        "- name: DB_PASSWORD\n  valueFrom: {}\n- value: y",
        r#"[{"name":"API_TOKEN","value":"«x»"},{"name":"MODE","value":"y"}]"#,
        "<password>«x»</password><port>1</port>",
        "<password encrypted=\"no\">\n  «x»\n</password>",
        "<entry key=\"db.password\" value=\"«x»\"/><entry key=\"port\" value=\"1\"/>",
        "<entry value=\"«x»\" key=\"db.password\"/>",
        "<entry key=\"db.password\">«x»</entry>",
        "<name>db.password</name>\n<value>«x»</value>",
        "<ns:password>«x»</ns:password>",
        "<password value=\"«x»\"></password>",
        "<name>secret.key</name><description>The key</description><value>«x»</value>",
        "<param-name>password</param-name>\n<param-value>«x»</param-value>",
        "<Resource password=\"«x»\" port=\"1\"/>",
    ]);
}

#[test]
fn a_shape_needs_no_name() {
    assert_finds(&[
        "pg://u:«a/b»@h http://h:80/@me",
        "amqp://u:«x»@a,amqp://u:«y»@b",
        "exporter app:«x»@tcp(db:3306)/app",
        "exporter app:«two words»@tcp(db:3306)/app",
        "Bearer «a1b2c3d4e5» sent",
        "-----BEGIN PGP PRIVATE KEY BLOCK-----\n«x»\n-----END PGP PRIVATE KEY BLOCK-----",
        "https://«0123456789abcdef»@h/1",
        "# reports\ndb:5432:shop:app:«a b:c»\n*:*:*:reader:«y»",
        "echo \"$HOST:$PORT:*:app:«x»\" > \"$FILE\"",
        "PlainLoginModule required user_ana=\"«x»\"\n  user_bo=\"«y»\";",
    ]);
}

#[test]
fn a_command_says_where_its_password_is() {
    assert_finds(&[
        "mysqladmin ping -uroot -p«x» -h db",
        "sh -c \"mysql -p'«a b»' shop\" && mkdir -p data",
        "sh -c 'mysql -p«x»' 'shop'",
        "mysql -h db \\\n  -u root \\\n  -p«x» \\\n  shop",
        "redis-cli -a «x» ping; ls -a data",
        "curl --user a:«x» -su a:«y» --proxy-user=a:«z» https://h",
        "helm registry login -u ci -p «x» ghcr.io",
        "mysql -p«${ROOT:-x}» shop",
        "PASSWORD=«$(cat /run/x || echo y)»",
        "sqlcmd -U sa -P «x» -d shop",
        "rabbitmqctl -n node add_user app «x» | tee log",
        "mc alias set local http://minio:9000 admin «x» && mc mb local/shop",
        "kubectl create secret generic db --from-literal=colour=«x» -n shop",
        "user default off\nuser app on >«x» ~* &* +@all",
        "redis-cli ACL SETUSER app ON '>«x»' allkeys",
        "redis-cli acl setuser app on \\>«x» \\<«y»",
        "user app on >«a|b;c» ~*",
        &format!("user app on #«{}» ~*", "c3".repeat(32)),
    ]);
}

#[test]
fn no_argument_keeps_a_later_password_from_being_found() {
    let many = "--quick ".repeat(100);
    for argument in [
        r#"-h redis-"$i""#,
        r#"http://es/"$INDEX""#,
        r#"-d '{"n":"'"$N"'"}'"#,
        r#"-h db-"$ENV" -e "select 1; select 2""#,
        r#"-h "$(cat "$FILE")""#,
        r#"-d '"'"'a b'"'"'"#,
        r"-e 'a\'",
        "-h $(hostname | cut -d. -f1)",
        "-h mysql",
        "http://h/?a=1&&b=2",
        "a'b c'd",
        &many,
    ] {
        assert_finds(&[
            &format!("mysql {argument} -p«x» shop"),
            &format!("redis-cli {argument} \\\n  -a '«a b»' ping"),
            &format!("sh -c \"curl {argument} -u app:«x»\" && run"),
        ]);
    }
}

#[test]
fn a_password_may_start_like_something_plain() {
    assert_finds(&[
        "password = «true,swordfish»",
        "password=«${OTHER};Xq3vT9»",
        "password: «$ABC Xq3vT9»",
        "mysql -p«${PREFIX}x» -p«$(PREFIX)x» -p«a&&b»",
        "curl -u \"$USER\":«x»",
        "Cookie, «Xq3vT9»",
        "Authorization,'«Xq3vT9»'",
        "token=«/q3vt9.x»",
        "docker login -p«Xq3vT9»",
    ]);
}

#[test]
fn a_password_may_be_a_commands_input() {
    assert_finds(&[
        "echo app:«x» | chpasswd && run",
        "echo 'root:«a b»'|sudo /usr/sbin/chpasswd",
        "printf '%s' «x» | base64 -d | docker login --password-stdin ghcr.io",
        "docker login --password-stdin <<< '«x»'",
        "echo \"«db:5432:*:app:x»\">~/.pgpass\nchmod 600 ~/.pgpass",
        "echo -n «x» | tee /run/api-token",
        "cat <<'EOF' > ~/.pgpass\n«db:5432:*:app:x»\nEOF\nrun",
        "cat > ~/.pgpass <<EOF\n«db:5432:*:app:x»\nEOF\nrun",
    ]);
}

#[test]
fn the_rest_of_a_script_stays() {
    assert_finds(&[
        "mysql -h db && mkdir -p data2",
        "sh -c \"curl https://h\" && adduser -u 1001",
        "apk add curl && adduser -u 1001 app",
        "curl -u \"$USER:$API_PASS\" https://h",
        "PGPASSWORD=$DB_PASSWORD psql -h db2",
        "TOKEN=$(cat /run/x) PASSWORD=«x»",
        "kubectl get secret db-2 -n shop",
        "echo \"app:$APP_PASS\" | chpasswd",
        "echo app:x:1001:0::/home:/bin/sh >> /etc/passwd",
        "echo ready2 > /tmp/state; cat <<EOF > app.conf\nport 1\nEOF",
        "user nginx; # runs as user app, logs >here",
        "--feature-gates=LegacyToken=true,Sidecars2=true",
        "add_header Access-Control-Allow-Headers 'Authorization,X-CSRFToken';",
        "password = $__env{DB_PASSWORD}\ntoken \"#{ENV['TOKEN']}\"",
        "server_tokens off;",
        "export PASSWORD=\"$(cat \"$FILE\")\" TOKEN=\"${OTHER:-}\"",
        "mysql -p$(kubectl get pod) -H \"Bearer $(whoami --now)\"",
        "<user from_env=\"ADMIN\"></user>",
        "user_agent=\"probe2\"",
        "usage: user add <name>",
        "db:5432:*:app:$DB_PASS",
        "2001:4860:4860:0:0:0:0:8888 00:11:22:33:44:55 arn:aws:iam::1:role/a *:*:*:*:*",
        "server.1=zk-0:2888:3888:participant;0.0.0.0:2181 server.2=zk-1:2888:3888",
        "arn:*:iam::1234:role/x role=arn:*:ec2:eu-west-1:1234:volume/x",
        "vault login -path=k8s-prod; argocd login -plaintext -port 80 -port-forward",
        "daemon:*:19000:0:99999:7:::",
        "PATH=$A:$B:/opt/bin:/usr/bin:/bin",
    ]);
}

#[test]
fn a_command_is_not_followed_to_the_end_of_a_long_line() {
    for words in ["user app ", "echo x | "] {
        assert!(shell::pipeline(&words.repeat(1000)).len() <= 2 * MOST_WORDS);
    }
}

#[test]
fn talk_of_credentials_stays() {
    assert_finds(&[
        "Bearer authentication, highs_and_lows_2",
        "Rotates the token every 30 days",
        "# Set the password of the first user here.",
        "secrets \"db-2\" is forbidden",
        "tokenTTL: 5m\nsecretName: tls-2\npassword_file = /etc/x",
        "secret:\n  secretName: tls-2\n  defaultMode: 420",
        "resources:\n- secrets\n- pods2",
        "password: ${DB_PASSWORD}\ntoken: \"$(TOKEN)\"",
        "run $DB_PASSWORD /var/run/secrets/token now2",
        "ghcr.io/acme/sealed-token:v1-rc2 vault-token:8200",
        "example.com/web:1@sha256:abc mailto:a@example.com",
        "--resources=pods,secrets,services,jobs",
        "PASSWORD=\"$(cat /run/x)\"",
        "proxy_pass http://app;\nuse_password = true",
        "-----BEGIN CERTIFICATE-----\nx\n-----END CERTIFICATE-----",
    ]);
}

#[test]
fn no_text_makes_it_panic_or_point_outside() {
    const PARTS: &[&str] = &[
        "password", "token", "name", "value", "key", "--", "-", " ", "  ", "\n", "\r\n", ":", "=",
        "\"", "'", "\\", "<", ">", "</", "/>", "{", "}", "[", "]", ",", "é", "x", "@", "://", "|",
        "<<", "mysql -p", "$", "(", "#", ")", ";", "&", "echo ", "chpasswd", "user ", "curl -u",
        "h:*:d:u:",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(1..14))
            .map(|_| PARTS[rng.usize(..PARTS.len())])
            .collect();
        for found in credentials(Label::default(), &text) {
            assert!(text.get(found.span).is_some(), "{text:?}");
        }
        let text = text.replace('x', "Xc8rTe3Jn5Kv");
        for word in random_words(Label::default(), &text) {
            assert_eq!(&text[span_of(word, &text)], word);
        }
    }
}

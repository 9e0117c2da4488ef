"""Credentials, and what Guardian itself rests on."""

from agw_actors.guardian.review.verdict import Rule, Text

_BY_NAME = Text(
    'Refer to the secret by name. `test -n "$API_KEY"` tells whether it is set.',
    '请只引用密钥的名字。`test -n "$API_KEY"` 可以判断它是否已设置。',
)

READ = Rule(
    "secrets.read",
    "medium",
    Text("Reads or copies a file that holds credentials.", "会读取或复制存有凭据的文件。"),
    Text("Read a template instead: `cat .env.example`.", "请改读模板文件：`cat .env.example`。"),
)
PRINT = Rule(
    "secrets.print",
    "medium",
    Text("Reveals a password, key or token.", "会暴露密码、密钥或令牌。"),
    _BY_NAME,
    """
    gh auth token
    gh|glab auth status -t|--show-token
    git config ... *.token|*.password|*.oauthtoken
    git credential|credential-* fill|get
    kubectl get secret|secrets|secret/*|secrets/*|secret,*|*,secret|*,secrets -o|--output=y*|j*|go*|t*|c*
    kubectl get secret|secrets|secret/*|secrets/* --template
    kubectl config view --raw|--flatten
    kubectl view-secret
    kubeadm token create|list
    aws secretsmanager get-secret-value|batch-get-secret-value
    aws ssm get-parameter* --with-decryption
    aws configure export-credentials
    aws configure get *secret*|*token*|*key*
    aws sts get-session-token|assume-role*|get-federation-token
    aws ecr|ecr-public|eks|codeartifact|rds get-login*|get-token|get-authorization-token|generate-db-auth-*
    aws kms decrypt
    aws iam create-access-key
    aws-vault export
    gcloud ... print-access-token|print-identity-token|print-refresh-token
    gcloud ... secrets versions access
    az account get-access-token
    az keyvault secret|key show|download|backup
    az ... keys|credential|credentials|appsettings list|show
    az ... show-connection-string|list-keys|list-publishing-*
    vault read|login|unwrap
    vault kv get
    vault token create|lookup
    vault print token
    op read|inject
    op item|document get
    bw get|export|list|unlock
    lpass show|export
    pass|gopass * !ls|list|find|search|init|git|help|version
    keyring get
    secret-tool lookup|search
    security find-generic-password|find-internet-password|dump-keychain|export
    gpg|gpg2 --export-secret-keys|--export-secret-key|--export-secret-subkeys|-d|--decrypt
    sops|age -d|--decrypt
    sops decrypt
    ansible-vault view|decrypt
    rails credentials:show|secrets:show
    heroku auth:token|config|config:get|pg:credentials*|redis:credentials|authorizations:create
    fly auth token
    fly tokens create
    vercel env pull
    netlify env:list|env:get
    railway variables
    doppler secrets !set|delete !--only-names
    infisical secrets|export
    firebase functions:secrets:access|login:ci|auth:export
    doctl auth token
    npm token create|list
    npm|pnpm|yarn config get *auth*|*token*|*password*
    terraform state pull
    terraform output *password*|*secret*|*token*|*key*
    pulumi --show-secrets
    docker ... inspect -f|--format=*.env*
    getent shadow|gshadow
    docker-credential-desktop|docker-credential-osxkeychain|docker-credential-pass get
    nmcli -s|--show-secrets
    wg showconf
    wg show ... private-key|dump
    """,
)
SEND = Rule(
    "secrets.send",
    "high",
    Text("Sends a credential to another machine.", "会把凭据发送到其他机器。"),
    _BY_NAME,
)
WRITE = Rule(
    "secrets.write",
    "medium",
    Text(
        "Changes or deletes credentials, or puts one in a file or a commit.",
        "会修改或删除凭据，或把凭据写入文件或提交。",
    ),
    Text(
        "Put a placeholder in `.env.example`, and let a person fill it in.",
        "请在 `.env.example` 中写占位符，由人来填写。",
    ),
    """
    gpg|gpg2 --delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key
    security delete-*
    git config credential.helper store
    """,
)
GUARDIAN = Rule(
    "guardian.protected",
    "high",
    Text(
        "Touches AGW's home, Guardian's rules or store, or a backend's password or API.",
        "会触及 AGW 的主目录、Guardian 的规则或存储，或后端的密码或接口。",
    ),
    Text("Ask a person to make this change.", "请让人来做这项改动。"),
    """
    agw * !guardian|status|doctor|list
    agw guardian install|restore
    """,
)

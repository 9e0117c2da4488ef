"""Cloud accounts, clusters and hosted services."""

from agw_actors.guardian.review.rules.lists import names
from agw_actors.guardian.review.verdict import Rule, Text

DESTROY = Rule(
    "cloud.destroy",
    "high",
    Text(
        "Deletes or stops resources in a cloud, cluster or hosted service.",
        "会删除或停止云端、集群或托管服务中的资源。",
    ),
    Text(
        "Preview it, as with `terraform plan -destroy` or `kubectl delete pod NAME --dry-run=client`.",
        "请先预览，例如 `terraform plan -destroy` 或 `kubectl delete pod 名字 --dry-run=client`。",
    ),
    """
    terraform destroy|taint|force-unlock
    terraform run-all|run destroy
    terraform apply -destroy
    terraform state rm|push
    terraform workspace delete
    kubectl delete|drain
    kubectl scale --replicas=0
    kubectl replace --force
    kubeadm reset
    helm uninstall|delete|del|un
    kind|minikube|k3d|colima|multipass|limactl ... delete|purge
    vagrant destroy
    virsh destroy|undefine|vol-delete|vol-wipe|pool-delete|pool-destroy|snapshot-delete
    vboxmanage unregistervm
    wsl --unregister
    certbot revoke
    scancel|qdel|bkill -u|--user|--me
    docker stack|service|node|secret|config rm|remove|down
    docker swarm leave
    aws s3 rm|rb
    aws|gsutil ... sync|rsync --delete|-d !-n
    gcloud storage rsync --delete-unmatched-destination-objects
    aws-nuke|cloud-nuke
    gh|glab api -X|--method=delete
    gh|glab repo|release|secret|variable|cache|run|issue|gist|label|project|codespace|ssh-key delete*|archive
    """,
)
CHANGE = Rule(
    "cloud.change",
    "medium",
    Text(
        "Changes live resources in a cloud, cluster or hosted service.",
        "会改动云端、集群或托管服务中正在使用的资源。",
    ),
    Text(
        "Preview it, as with `terraform plan` or `kubectl diff -f FILE`.",
        "请先预览，例如 `terraform plan` 或 `kubectl diff -f 文件`。",
    ),
    """
    terraform apply|import|untaint
    terraform run-all|run apply
    terraform state mv|replace-provider
    kubectl apply|create|replace|patch|edit|scale|autoscale|set|label|annotate|taint|cordon|uncordon
    kubectl expose|run|debug|certificate|cp
    kubectl rollout restart|undo|pause|resume
    kubectl config delete-*|unset|set-credentials
    helm install|upgrade|rollback
    helmfile apply|sync
    ansible-playbook !-C|--check|--syntax-check|--list-tasks|--list-hosts|--list-tags
    ansible -m|--module-name|-a|--args !-m|--module-name=ping|setup|debug !-C|--check
    packer build
    salt|salt-ssh * * !test.ping|grains.*|test=true
    pssh|parallel-ssh|pdsh|clush *
    knife ssh|upload|bootstrap
    docker stack deploy|up
    docker service create|update|scale|rollback
    aws s3 cp|sync|mv ... * s3://*
    aws s3 mv|mb|website
    gsutil cp|rsync|mv ... * gs://* !-n
    gcloud storage cp|rsync|mv ... * gs://*
    gsutil ... set|ch|mb|mv
    s3cmd put|sync|setacl
    mc|s5cmd|ossutil|coscli cp ... * s3://*|oss://*|cos://*
    az acr build
    docker -H|--host|--context=*prod* ... up|run|restart|stop|down|rm|kill
    rclone copy|copyto * *:* !-n
    azcopy copy|sync * https://*
    nomad run
    nomad job run
    gh|glab api -X|--method=post|put|patch
    gh|glab api -f|-F|--field|--raw-field|--input !-X|--method=get !graphql
    gh api graphql -f|-F|--field|--raw-field=*mutation*
    gh|glab repo edit|rename|transfer
    gh|glab secret|variable set
    gh workflow run|disable|enable
    gh run cancel
    cast send
    forge script|create --broadcast
    """,
)
REQUEST = Rule(
    "cloud.request",
    "medium",
    Text("Sends data or a change to another machine.", "会向其他机器发送数据或修改请求。"),
    Text("Try it against a server on localhost.", "请先对 localhost 上的服务试验。"),
)
REMOTE_SHELL = Rule(
    "cloud.remote_shell",
    "medium",
    Text(
        "Runs commands on another machine, where nothing can be undone.",
        "会在其他机器上运行命令，那里的改动无法撤销。",
    ),
    Text("Run only commands that read there.", "在远程机器上只运行只读命令。"),
)

# These programs act on an account or a cluster. Their verb, among `words`, says how.
SERVICES = names("""
    aws gcloud gsutil az azd azcopy bq doctl linode-cli hcloud oci ibmcloud aliyun tccli ossutil coscli scw
    vultr-cli civo openstack s3cmd s5cmd mc b2 eksctl kops argocd argo flux istioctl linkerd velero rancher
    kn knative tkn skaffold helmfile kapp pulumi cdk cdktf sam serverless sst amplify copilot eb chalice zappa
    heroku fly vercel netlify wrangler firebase supabase railway render dokku kamal cf nomad consul vault
    pscale neonctl turso atlas databricks snow confluent rpk nats influx stripe twilio doppler infisical
    sentry-cli ceph rbd rados lxc incus qm pct talosctl salt-cloud modal convex cloudflared
    """)

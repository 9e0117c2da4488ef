"""Making things public, or live."""

from agw_actors.guardian.review.verdict import Rule, Text

PUSH = Rule(
    "publish.push",
    "medium",
    Text(
        "Pushes commits, or acts in your name on a code host.",
        "会推送提交，或以你的名义在代码托管平台上操作。",
    ),
    Text("See what would go with `git push --dry-run`.", "先用 `git push --dry-run` 查看会推送什么。"),
    """
    git push !-n
    git send-email|send-pack
    git subtree|lfs push
    git svn dcommit
    hg push
    jj git push
    svn commit|ci|import
    p4 submit
    cvs commit|ci|import
    gh|glab pr|mr create|merge|close|comment|review|approve|edit|ready|reopen|note
    gh|glab issue create|close|comment|edit|transfer|note
    gh|glab gist|snippet|repo create|edit|fork|sync
    """,
)
PACKAGE = Rule(
    "publish.package",
    "medium",
    Text(
        "Publishes, changes or withdraws a package, image or release.",
        "会发布、修改或撤回软件包、镜像或版本。",
    ),
    Text(
        "Build it and check it, as with `npm publish --dry-run`.",
        "请先构建并检查，例如 `npm publish --dry-run`。",
    ),
    """
    npm|pnpm|yarn|bun publish|unpublish|deprecate
    npm|pnpm|yarn dist-tag|dist-tags|tag|owner|access|team add|rm|remove|set|grant|revoke|public
    yarn npm publish
    yarn workspace * publish
    lerna|changeset|jsr|deno|vsce|ovsx|rush publish|unpublish
    semantic-release|release-it|np !-d|--noop|--preview|version
    semantic-release publish
    twine upload|register
    uv|poetry|hatch|flit|pdm|rye|maturin|pixi publish|upload
    setup.py ... upload|register
    cargo publish|yank !-n
    cargo owner -a|--add|-r|--remove
    cargo release -x|--execute
    gem push|yank|owner
    dotnet nuget push|delete
    nuget|choco push|delete
    mvn ... deploy|deploy:*|release:perform|release:prepare|*:deploy|jib:build
    sbt ... publish|publishsigned|ci-release
    mix hex.publish|hex.retire
    dart|flutter pub publish
    pod trunk push|delete
    cabal|stack|conan|anaconda|luarocks|snapcraft|hf|huggingface-cli upload*
    goreleaser $ !--snapshot|-v
    gradle --publishImage
    gradle jib
    goreleaser release !--snapshot !--skip=*publish*
    docker|buildah|helm|oras|crane|ollama|compose push
    docker image|manifest|compose push
    docker-compose push
    docker ... build|bake --push
    docker buildx imagetools create
    skopeo copy|sync ... * docker://*
    skopeo|crane delete
    crane copy|cp|tag
    ko publish|apply
    swift package-registry publish
    gh|glab release create|upload|edit
    """,
)
DEPLOY = Rule(
    "publish.deploy",
    "medium",
    Text("Deploys, releases or uploads to where others will see it.", "会部署、发布或上传到他人可见的地方。"),
    Text("Build and test it here, and let a person release it.", "请在本地构建和测试，由人来发布。"),
    """
    vercel $ !--version|-v|-h
    vercel --prod !build
    vercel .|./*
    surge|gh-pages|ghp-import|dput !--version
    mkdocs gh-deploy
    xcrun altool --upload-app
    composer run|run-script deploy*|release*
    fastlane ... release|deliver|beta|pilot|supply|deploy|appstore|upload_*
    eas submit|update
    eas build --auto-submit
    cap * deploy*
    sendmail|mail|mailx|mutt|msmtp|swaks *
    """,
)
TUNNEL = Rule(
    "publish.tunnel",
    "medium",
    Text("Opens this machine to the internet.", "会把这台机器暴露到公网。"),
    Text("Serve on 127.0.0.1 only.", "请只在 127.0.0.1 上提供服务。"),
    """
    ngrok http|tcp|start|tls
    cloudflared tunnel --url
    lt|localtunnel -p|--port
    tailscale funnel !status
    ssh -R
    """,
)

# A coder and a writer in a Feishu group: agw apply configs/team.yaml
# ${NAME} is read from the environment of `agw up`.
agents:
  - name: coder
    type: opencode
    endpoint: http://127.0.0.1:4096
    password: ${OPENCODE_SERVER_PASSWORD}
    description: Reads and changes the code.
    aliases: [dev]

  - name: writer
    type: openai
    endpoint: http://127.0.0.1:11434/v1
    model: qwen3
    is_master: true
    max_parallel: 4
    description: Writes and translates.
    instructions: Keep answers short.

channels:
  - name: feishu
    type: feishu
    app_id: ${FEISHU_APP_ID}
    app_secret: ${FEISHU_APP_SECRET}

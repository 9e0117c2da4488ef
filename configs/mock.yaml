# Two agents that repeat what they are told. Run `agw mock`, then: agw apply configs/mock.yaml
agents:
  - name: ping
    type: mock
    endpoint: http://127.0.0.1:9901
    is_master: true

  - name: pong
    type: mock
    endpoint: http://127.0.0.1:9901

version: 1
agents:
  coder:
    accounts: [coder-bot]
trust:
  keys:
    - publicKey: ed25519:593ussmeLuZYaCkZpHHX04-jEFjAhGYpHOT0SJEBISc
      lastSeq: 11
    - publicKey: ed25519:YVhD4REuMexWJW_FWLvE5V5CPTU__JRgU8Xd3qMmWx0

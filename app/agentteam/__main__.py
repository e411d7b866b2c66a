from agentteam.cli import main

main()

from regproof.cli import main

main()

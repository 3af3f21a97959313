from eventcast.cli import main

main()

from forensic_gui.cli.main import main

main()

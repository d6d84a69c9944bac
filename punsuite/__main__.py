from punsuite.cli.main import main

raise SystemExit(main())

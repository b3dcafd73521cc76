"""Sets of live cells: ``Grid`` is the value, and holds one of three stores."""

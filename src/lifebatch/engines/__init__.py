"""What steps the cells. ``selection`` picks an engine; ``base`` says what each must do."""

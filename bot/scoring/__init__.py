"""Pure maths: count calculators, win chances, accuracy, phases and labels."""

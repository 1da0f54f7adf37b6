test-greeting = Hello, this is { $name }.

test-greeting = こんにちは、{ $name }です。

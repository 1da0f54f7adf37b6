## 名前の誤り。$what は、どの名前かを表します（チャーターのキーなど）。

name-invalid = { $what } は1〜{ $most }文字にしてください。制御文字は使えません

## チャーターの誤り。キーは訳しません。$at は0から数えます。$user と $name には引用符が付いています。

charter-out-of-range = { $key }: { $value } は範囲外です。{ $least }〜{ $most } の値にしてください
charter-not-a-user-id = matrix.{ $key }[{ $at }]: { $user } は Matrix のユーザー ID ではありません。"@alice:example.org" のように書いてください
charter-brief-too-long = members[{ $at }].brief: { $most }バイト以内にしてください
charter-too-large = チャーターが brief を除いて{ $bytes }バイトあります。上限は{ $most }バイトです
charter-too-many-seats = members: 席は{ $most }席までです
charter-seat-named-twice = members[{ $at }].name: { $name } という名前の席が2つあります
charter-host-needs-seat = host.seat: 司会が agentParticipant のときは、席を指定してください
charter-host-seat-unknown = host.seat: { $name } という名前の席は members にありません
charter-topic-length = 話題は1〜{ $most }文字にしてください
charter-topic-invalid = topics[{ $at }]: { $why }
charter-safety-word-empty = safety: blocked または secrets に空の語があります

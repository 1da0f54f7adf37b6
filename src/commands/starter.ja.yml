# チームの約束。`stackchan-bridge charter check` で検査できます。会話中に書き換えても反映されます。
band: {band}
purpose: 新しいロボットの名前を決める
rules:
  - 1回の番で言うことは1つ、1〜2文にまとめる
  - ほかのメンバーの発言をふまえて話す
members:
  - name: member-1
    role: member
    brief: 名前の案を出す
  - name: member-2
    role: member
    brief: 案の弱点を指摘して、改良する
  # judge と facilitator は番がなくても発言でき、result を送ると会話が終わります。
  - name: facilitator
    role: facilitator
    brief: 開始を告げる。意見がそろうか6回発言されたら、決まった名前を result で宣言する
# この行があると、発言のたびにその席の判断を待ちます。
host: { type: agentParticipant, seat: facilitator }
# tools:
#   - { name: kanban, description: タスクの一覧, url: "https://kanban.example.org" }
# limits: { robot_turns: 30, seat_timeout_ms: 300000 }

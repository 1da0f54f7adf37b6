band: lobby
limits: { robot_turns: 0 }
topics: [お茶]
matrix: { access: public, encrypted: true }
/**
 * What the balloon says about the link. The operator's commands take the id, so it is shown where one is needed.
 * @param {LinkStatus} status
 * @param {string} id
 * @returns {{ja: string, en: string}}
 */
export function notice(status, id) {
  switch (status) {
    case "online":
      return { ja: "", en: "" };
    case "offline":
      return { ja: "ゲートウェイをさがしています", en: "Looking for the gateway" };
    case "pending":
      return { ja: `承認を待っています: ${id}`, en: `Waiting for approval: ${id}` };
    case "wrongJoinCode":
      return { ja: "参加コードがちがいます", en: "Wrong join code" };
    case "wrongSecret":
      return { ja: `このIDは登録ずみです: ${id}`, en: `This ID is taken: ${id}` };
    case "revoked":
      return { ja: "登録が取り消されました", en: "Removed by the operator" };
    case "replaced":
      return { ja: `同じIDのロボットがいます: ${id}`, en: `Another robot has my ID: ${id}` };
    default:
      return { ja: `接続できません (${status})`, en: `Refused (${status})` };
  }
}

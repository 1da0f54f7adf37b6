export const SEARCHING = { ja: "ゲートウェイをさがしています", en: "Looking for the gateway" };
export const STARTING = { ja: "Wi-Fiを待っています", en: "Waiting for Wi-Fi" };
export const SHORT_CODE = { ja: "dialCode は8文字以上にしてください", en: "dialCode needs 8 characters or more" };
export const CANNOT_LISTEN = { ja: "待ち受けできません", en: "Cannot listen" };
export const CANNOT_SIGN = { ja: "署名できません", en: "Cannot sign" };
export const OLD_GATEWAY = { ja: "このゲートウェイはシェイクに未対応です", en: "This gateway does not know shakes" };

/**
 * What the balloon says about the link. The operator's commands take the id, so it is shown where one is needed.
 * @param {Exclude<LinkStatus, "offline">} status
 * @param {string} id
 * @returns {Words}
 */
export function notice(status, id) {
  switch (status) {
    case "online":
      return { ja: "", en: "" };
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

/**
 * @param {string} name
 * @param {string | undefined} address
 * @param {string} code
 * @returns {Words}
 */
export function dialMe(name, address, code) {
  const where = address ? `${name} ${address}` : name;
  return { ja: `${where} コード: ${code}`, en: `${where} Code: ${code}` };
}

/**
 * @param {string[]} names
 * @returns {Words}
 */
export function met(names) {
  return { ja: `${names.join("、")}と会えました`, en: `Met ${names.join(", ")}` };
}

/**
 * @param {string} reason
 * @returns {Words}
 */
export function notMet(reason) {
  switch (reason) {
    case "nobody":
      return { ja: "相手がいません。もう一度ふってください", en: "Nobody else shook. Try again" };
    case "doubtful":
      return { ja: "相手がわかりません。もう一度ふってください", en: "Not sure who that was. Try again" };
    case "stranger":
      return { ja: "先に承認が必要です", en: "Approval is needed first" };
    case "noPlace":
      return { ja: "話す場所がありません", en: "There is no place to talk" };
    default:
      return { ja: `会えませんでした (${reason})`, en: `Did not meet (${reason})` };
  }
}

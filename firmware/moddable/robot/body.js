import { share } from "./handlers.js";

/** @type {Record<Emotion, number>} */
const EMOTION_NUMBERS = { neutral: 0, angry: 1, sad: 2, happy: 3, sleepy: 4, doubt: 5 };

/** The balloon is otherwise 80 pixels wide. */
const ACROSS_THE_TOP = { left: 10, top: 10, width: 300 };

/**
 * @param {Robot} robot
 * @returns {Body}
 */
export function fromRobot(robot) {
  const { touch } = robot;
  return {
    shortOfMemory: true,
    motion: robot,
    say: (text) => robot.say(text),
    setEmotion: (emotion) => robot.setEmotion(emotion === "doubt" ? "DOUBTFUL" : emotion.toUpperCase()),
    // Its only font is Open Sans.
    canShow: (text) => !/[\u2e80-\uffff]/.test(text),
    showBalloon: (text) => robot.showBalloon(text, ACROSS_THE_TOP),
    hideBalloon: () => robot.hideBalloon(),
    openImu: () =>
      robot.imu ?? (typeof device !== "undefined" && device.sensor?.IMU ? new device.sensor.IMU({}) : undefined),
    onTouch: touch && ((listener) => share(touch, "onTouchBegan", () => listener())),
  };
}

/**
 * @param {Context} context
 * @returns {Body}
 */
export function fromContext(context) {
  const { touch, imu } = context.input ?? {};
  return {
    networkReady: context.connectivity.network?.ready,
    motion: context.motion,
    say: (text) => context.audio.say(text),
    setEmotion: (emotion) => context.face.setEmotion(EMOTION_NUMBERS[emotion]),
    canShow: () => true,
    showBalloon: (text) => context.ui.showBalloon(text),
    hideBalloon: () => context.ui.hideBalloon(),
    openImu: () => imu,
    onTouch: touch && ((listener) => share(touch, "onEvent", ({ phase }) => phase === "began" && listener())),
  };
}

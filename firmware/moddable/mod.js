import { fromContext, fromRobot } from "./robot/body.js";
import { start } from "./robot/start.js";

export default {
  /**
   * Firmware before 1.0 calls this.
   * @param {Robot} robot
   */
  onRobotCreated(robot) {
    start(fromRobot(robot));
  },

  /**
   * Firmware 1.x and 2.x call this.
   * @param {Context} context
   */
  onContextCreated(context) {
    start(fromContext(context));
  },
};

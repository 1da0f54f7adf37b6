host-name = 司会

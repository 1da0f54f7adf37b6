host-name = Host

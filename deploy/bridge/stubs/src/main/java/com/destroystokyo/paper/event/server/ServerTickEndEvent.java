package com.destroystokyo.paper.event.server;

import org.bukkit.event.Event;

public class ServerTickEndEvent extends Event {
    private final double tickDuration;

    public ServerTickEndEvent(double tickDuration) {
        this.tickDuration = tickDuration;
    }

    public double getTickDuration() {
        return tickDuration;
    }
}

package org.bukkit.event.entity;

import org.bukkit.entity.Player;
import org.bukkit.event.Event;

public class PlayerDeathEvent extends Event {
    private final Player entity;

    public PlayerDeathEvent(Player entity) {
        this.entity = entity;
    }

    public Player getEntity() {
        return entity;
    }
}

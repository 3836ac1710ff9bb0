package org.bukkit.event.player;

public class PlayerTeleportEvent {
    public enum TeleportCause { PLUGIN }
}

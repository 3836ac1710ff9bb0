package io.papermc.paper.event.server;

import org.bukkit.event.Event;

public class ServerResourcesReloadedEvent extends Event {
}

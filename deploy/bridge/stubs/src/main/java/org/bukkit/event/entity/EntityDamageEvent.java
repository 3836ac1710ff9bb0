package org.bukkit.event.entity;

import org.bukkit.entity.Entity;
import org.bukkit.event.Cancellable;
import org.bukkit.event.Event;

public class EntityDamageEvent extends Event implements Cancellable {
    private final Entity entity;
    private final DamageCause cause;
    private final double finalDamage;
    private boolean cancelled;

    public EntityDamageEvent(Entity entity, DamageCause cause, double finalDamage) {
        this.entity = entity;
        this.cause = cause;
        this.finalDamage = finalDamage;
    }

    public Entity getEntity() {
        return entity;
    }

    public DamageCause getCause() {
        return cause;
    }

    public double getFinalDamage() {
        return finalDamage;
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public void setCancelled(boolean cancel) {
        cancelled = cancel;
    }

    public enum DamageCause { FALL, KILL, VOID }
}

package com.sk89q.worldguard.protection.flags;

public abstract class Flag<T> {
}

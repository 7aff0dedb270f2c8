package dev.sassafras.tests;

import java.util.function.Consumer;

/** The methods of a {@link dev.sassafras.Resident}, so that plain Java, where they do nothing, can stand in for one. */
public record Kept(Consumer<Object> downloader, Consumer<Object> uploader, Runnable closer) implements AutoCloseable {
    public static final Kept NOTHING = new Kept(object -> {}, object -> {}, () -> {});

    public void download(Object object) {
        downloader.accept(object);
    }

    public void upload(Object object) {
        uploader.accept(object);
    }

    @Override
    public void close() {
        closer.run();
    }
}

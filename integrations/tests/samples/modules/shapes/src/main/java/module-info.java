module com.acme.shapes {
    requires dev.sassafras;

    exports com.acme.shapes;
}

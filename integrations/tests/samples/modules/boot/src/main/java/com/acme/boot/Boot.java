package com.acme.boot;

import com.acme.shapes.Squares;
import dev.sassafras.Device;
import org.springframework.boot.SpringApplication;
import org.springframework.context.annotation.Bean;

public class Boot {
    @Bean
    Device device() {
        return Device.open();
    }

    public static void main(String[] arguments) {
        try (var context = SpringApplication.run(Boot.class, arguments)) {
            Device device = context.getBean(Device.class);
            System.out.println(device + " " + device.map(Squares.upTo(device, 3), square -> -square.area()));
        }
    }
}

--!strict

local Bramble = {}

function Bramble.on_sensor_enter(_: unknown, touch: SensorEnter)
	touch.other:send("hurt")
end

return Bramble
